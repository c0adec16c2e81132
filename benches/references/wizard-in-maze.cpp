// 0-1 breadth-first search with a deque.
#include <array>
#include <climits>
#include <cstdlib>
#include <deque>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    int n, m, sr, sc, gr, gc;
    cin >> n >> m >> sr >> sc >> gr >> gc;
    sr--, sc--, gr--, gc--;
    vector<string> g(n);
    for (auto& row : g) cin >> row;
    vector<vector<int>> dist(n, vector<int>(m, INT_MAX));
    deque<array<int, 3>> q{{0, sr, sc}};
    dist[sr][sc] = 0;
    while (!q.empty()) {
        auto [d, r, c] = q.front();
        q.pop_front();
        if (d > dist[r][c]) continue;
        if (r == gr && c == gc) {
            cout << d << '\n';
            return 0;
        }
        for (int i = -2; i <= 2; i++)
            for (int j = -2; j <= 2; j++) {
                int a = r + i, b = c + j, w = abs(i) + abs(j) > 1;
                if (a < 0 || a >= n || b < 0 || b >= m || g[a][b] == '#') continue;
                if (d + w >= dist[a][b]) continue;
                dist[a][b] = d + w;
                if (w) q.push_back({d + 1, a, b});
                else q.push_front({d, a, b});
            }
    }
    cout << "-1\n";
}
