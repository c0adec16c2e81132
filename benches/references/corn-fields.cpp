// Dynamic programming row by row, over the bit masks that have no two neighbouring bits.
#include <iostream>
#include <utility>
#include <vector>
using namespace std;

int main() {
    const int modulus = 100000000;
    int rows, cols;
    cin >> rows >> cols;
    vector<int> patterns;
    for (int mask = 0; mask < 1 << cols; mask++)
        if (!(mask & mask << 1)) patterns.push_back(mask);
    vector<pair<int, int>> ways = {{0, 1}};
    for (int r = 0; r < rows; r++) {
        int barren = 0;
        for (int c = 0; c < cols; c++) {
            int fertile;
            cin >> fertile;
            if (!fertile) barren |= 1 << c;
        }
        vector<pair<int, int>> next;
        for (int now : patterns) {
            if (now & barren) continue;
            long long total = 0;
            for (auto [before, n] : ways)
                if (!(before & now)) total += n;
            next.push_back({now, total % modulus});
        }
        ways = move(next);
    }
    long long total = 0;
    for (auto& way : ways) total += way.second;
    cout << total % modulus << '\n';
}
