// Flood fills each area of water, sorts the lakes by size, and fills the smallest.
#include <algorithm>
#include <iostream>
#include <string>
#include <utility>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    int n, m, k;
    cin >> n >> m >> k;
    vector<string> g(n);
    for (auto& row : g) cin >> row;
    const int dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};
    vector<vector<char>> seen(n, vector<char>(m));
    vector<vector<pair<int, int>>> lakes;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < m; c++) {
            if (g[r][c] != '.' || seen[r][c]) continue;
            vector<pair<int, int>> area{{r, c}};
            seen[r][c] = 1;
            bool ocean = false;
            for (size_t i = 0; i < area.size(); i++)
                for (int d = 0; d < 4; d++) {
                    int a = area[i].first + dr[d], b = area[i].second + dc[d];
                    if (a < 0 || a >= n || b < 0 || b >= m) ocean = true;
                    else if (g[a][b] == '.' && !seen[a][b]) seen[a][b] = 1, area.push_back({a, b});
                }
            if (!ocean) lakes.push_back(move(area));
        }
    stable_sort(lakes.begin(), lakes.end(), [](auto& a, auto& b) { return a.size() < b.size(); });
    int total = 0;
    for (int i = 0; i < (int)lakes.size() - k; i++)
        for (auto [r, c] : lakes[i]) g[r][c] = '*', total++;
    cout << total << '\n';
    for (auto& row : g) cout << row << '\n';
}
