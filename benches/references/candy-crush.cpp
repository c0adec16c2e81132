// Marks every triple by negating it, then compacts each column, until nothing is marked.
#include <cstdlib>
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
        vector<vector<int>> g(n, vector<int>(m));
        for (auto& row : g)
            for (int& x : row) cin >> x;
        for (bool again = true; again;) {
            again = false;
            for (int r = 0; r < n; r++)
                for (int c = 0; c < m; c++) {
                    int v = abs(g[r][c]);
                    if (!v) continue;
                    if (c + 2 < m && abs(g[r][c + 1]) == v && abs(g[r][c + 2]) == v)
                        g[r][c] = g[r][c + 1] = g[r][c + 2] = -v, again = true;
                    if (r + 2 < n && abs(g[r + 1][c]) == v && abs(g[r + 2][c]) == v)
                        g[r][c] = g[r + 1][c] = g[r + 2][c] = -v, again = true;
                }
            for (int c = 0; c < m; c++) {
                int w = n - 1;
                for (int r = n - 1; r >= 0; r--)
                    if (g[r][c] > 0) g[w--][c] = g[r][c];
                while (w >= 0) g[w--][c] = 0;
            }
        }
        for (auto& row : g)
            for (int c = 0; c < m; c++) cout << row[c] << (c + 1 < m ? ' ' : '\n');
    }
}
