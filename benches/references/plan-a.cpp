// Breadth-first search over (floor, row, column).
#include <array>
#include <cstdio>
#include <iostream>
#include <queue>
#include <string>
#include <vector>

int dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};

int main() {
    std::ios::sync_with_stdio(false);
    int T;
    std::cin >> T;
    while (T--) {
        int n, m, lim;
        std::cin >> n >> m >> lim;
        std::vector<std::string> g(2 * n);
        for (auto& s : g) std::cin >> s;
        std::vector<int> D(2 * n * m, -1);
        std::queue<std::array<int, 3>> q;
        q.push({0, 0, 0});
        D[0] = 0;
        bool ok = false;
        while (!q.empty()) {
            auto [l, r, c] = q.front();
            q.pop();
            int t = D[(l * n + r) * m + c];
            if (t > lim) break;
            if (g[l * n + r][c] == 'P') {
                ok = true;
                break;
            }
            for (int d = 0; d < 4; d++) {
                int z = l, y = r + dr[d], x = c + dc[d];
                if (y < 0 || x < 0 || y >= n || x >= m) continue;
                if (g[z * n + y][x] == '#') z ^= 1;
                if (g[z * n + y][x] == '#' || g[z * n + y][x] == '*') continue;
                int& e = D[(z * n + y) * m + x];
                if (e < 0) e = t + 1, q.push({z, y, x});
            }
        }
        std::puts(ok ? "YES" : "NO");
    }
}
