// Flood fills from each loose cell, stamping stuck cells so that each area counts them once.
#include <algorithm>
#include <iostream>
#include <queue>
#include <string>
#include <utility>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    int n, m;
    cin >> n >> m;
    vector<string> g(n);
    for (auto& row : g) cin >> row;
    const int dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};
    auto inside = [&](int r, int c) { return r >= 0 && r < n && c >= 0 && c < m; };
    for (int r = 0; r < n; r++)
        for (int c = 0; c < m; c++)
            for (int d = 0; d < 4 && g[r][c] == '.'; d++)
                if (inside(r + dr[d], c + dc[d]) && g[r + dr[d]][c + dc[d]] == '#') g[r][c] = 'x';
    vector<vector<int>> stamp(n, vector<int>(m));
    int best = 1, id = 0;
    queue<pair<int, int>> q;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < m; c++) {
            if (g[r][c] != '.' || stamp[r][c]) continue;
            stamp[r][c] = ++id;
            q.push({r, c});
            int reached = 0;
            while (!q.empty()) {
                auto [y, x] = q.front();
                q.pop();
                reached++;
                if (g[y][x] == 'x') continue;
                for (int d = 0; d < 4; d++) {
                    int a = y + dr[d], b = x + dc[d];
                    if (inside(a, b) && stamp[a][b] != id) stamp[a][b] = id, q.push({a, b});
                }
            }
            best = max(best, reached);
        }
    cout << best << '\n';
}
