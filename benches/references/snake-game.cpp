// Keeps the body in a queue, and its cells in a hash set.
#include <deque>
#include <iostream>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int t;
    cin >> t;
    while (t--) {
        int w, h, n;
        cin >> w >> h >> n;
        vector<pair<int, int>> food(n);
        for (auto& [r, c] : food) cin >> r >> c;
        string moves;
        cin >> moves;
        deque<int> body{0};
        unordered_set<int> taken{0};
        int r = 0, c = 0, eaten = 0, survived = 0;
        for (char m : moves) {
            r += (m == 'D') - (m == 'U');
            c += (m == 'R') - (m == 'L');
            if (r < 0 || r >= h || c < 0 || c >= w) break;
            bool eats = eaten < n && food[eaten] == make_pair(r, c);
            if (!eats) {
                taken.erase(body.front());
                body.pop_front();
            }
            if (!taken.insert(r * w + c).second) break;
            body.push_back(r * w + c);
            eaten += eats;
            survived++;
        }
        cout << eaten << ' ' << survived << '\n';
    }
}
