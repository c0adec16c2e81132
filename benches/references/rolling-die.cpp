// Finds each cell's score by flood fill, then rolls the die k times.
#include <iostream>
#include <utility>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int n, m, k;
    std::cin >> n >> m >> k;
    std::vector<std::vector<int>> g(n, std::vector<int>(m)), points = g;
    for (auto& row : g)
        for (int& x : row) std::cin >> x;
    const int dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};
    auto inside = [&](int r, int c) { return r >= 0 && c >= 0 && r < n && c < m; };
    std::vector<std::pair<int, int>> area;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < m; c++) {
            if (points[r][c]) continue;
            area.assign(1, {r, c});
            points[r][c] = 1;
            for (size_t i = 0; i < area.size(); i++)
                for (int d = 0; d < 4; d++) {
                    int a = area[i].first + dr[d], b = area[i].second + dc[d];
                    if (!inside(a, b) || points[a][b] || g[a][b] != g[r][c]) continue;
                    points[a][b] = 1;
                    area.push_back({a, b});
                }
            for (auto [a, b] : area) points[a][b] = g[r][c] * area.size();
        }
    int r = 0, c = 0, d = 1, top = 1, bottom = 6, face[] = {2, 3, 5, 4};
    long long score = 0;
    while (k--) {
        if (!inside(r + dr[d], c + dc[d])) d ^= 2;
        r += dr[d];
        c += dc[d];
        int old = top;
        top = face[d ^ 2];
        face[d ^ 2] = bottom;
        bottom = face[d];
        face[d] = old;
        score += points[r][c];
        if (bottom > g[r][c]) d = (d + 1) % 4;
        if (bottom < g[r][c]) d = (d + 3) % 4;
    }
    std::cout << score << "\n";
}
