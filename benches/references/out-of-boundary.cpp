// Counts the paths to each cell move by move, and adds up those that step outside.
#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    const int MOD = 1000000007, dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};
    int t;
    cin >> t;
    while (t--) {
        int n, m, moves, sr, sc, out = 0;
        cin >> n >> m >> moves >> sr >> sc;
        vector<vector<int>> ways(n, vector<int>(m));
        ways[sr][sc] = 1;
        while (moves--) {
            vector<vector<int>> next(n, vector<int>(m));
            for (int r = 0; r < n; r++)
                for (int c = 0; c < m; c++) {
                    if (!ways[r][c]) continue;
                    for (int d = 0; d < 4; d++) {
                        int a = r + dr[d], b = c + dc[d];
                        int& to = a < 0 || a >= n || b < 0 || b >= m ? out : next[a][b];
                        to = (to + ways[r][c]) % MOD;
                    }
                }
            ways.swap(next);
        }
        cout << out << '\n';
    }
}
