// Dynamic programming from the bottom row up, over the two robots' columns.
#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int t;
    cin >> t;
    while (t--) {
        int n, m;
        cin >> n >> m;
        vector<vector<int>> g(n, vector<int>(m)), below(m, vector<int>(m)), now = below;
        for (auto& row : g)
            for (int& x : row) cin >> x;
        for (int r = n - 1; r >= 0; r--) {
            for (int a = 0; a < m; a++)
                for (int b = 0; b < m; b++) {
                    int best = 0;
                    for (int i = max(a - 1, 0); i <= min(a + 1, m - 1); i++)
                        for (int j = max(b - 1, 0); j <= min(b + 1, m - 1); j++)
                            best = max(best, below[i][j]);
                    now[a][b] = best + g[r][a] + (a != b ? g[r][b] : 0);
                }
            swap(now, below);
        }
        cout << below[0][m - 1] << '\n';
    }
}
