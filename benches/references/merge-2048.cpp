// Tries every sequence of moves, turning the board and sliding it west.
#include <algorithm>
#include <cstdio>
#include <vector>

int n;
using Board = std::vector<std::vector<int>>;

int go(Board b, int k) {
    int best = 0;
    if (!k) {
        for (auto& row : b)
            for (int x : row) best = std::max(best, x);
        return best;
    }
    for (int t = 0; t < 4; t++) {
        Board s(n, std::vector<int>(n)), turned = s;
        for (int r = 0; r < n; r++) {
            int len = 0;
            bool merged = true;
            for (int x : b[r])
                if (x) {
                    if (!merged && s[r][len - 1] == x) {
                        s[r][len - 1] *= 2;
                        merged = true;
                    } else {
                        s[r][len++] = x;
                        merged = false;
                    }
                }
        }
        best = std::max(best, go(s, k - 1));
        for (int r = 0; r < n; r++)
            for (int c = 0; c < n; c++) turned[c][n - 1 - r] = b[r][c];
        b = turned;
    }
    return best;
}

int main() {
    int k;
    std::scanf("%d %d", &n, &k);
    Board b(n, std::vector<int>(n));
    for (auto& row : b)
        for (int& x : row) std::scanf("%d", &x);
    std::printf("%d\n", go(b, k));
}
