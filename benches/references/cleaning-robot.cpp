// Breadth-first search over (cell, bit mask of tiles cleaned).
#include <array>
#include <cstdio>
#include <iostream>
#include <queue>
#include <string>
#include <vector>

int dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};

int main() {
    int w, h;
    while (std::cin >> w >> h && w) {
        std::vector<std::string> g(h);
        int k = 0, s = 0;
        std::vector<int> bit(w * h);
        for (int i = 0; i < h; i++) {
            std::cin >> g[i];
            for (int j = 0; j < w; j++) {
                if (g[i][j] == '*') bit[i * w + j] = 1 << k++;
                if (g[i][j] == 'o') s = i * w + j;
            }
        }
        std::vector<int> D(w * h << k, -1);
        std::queue<std::array<int, 3>> q;
        q.push({s / w, s % w, 0});
        D[s] = 0;
        int ans = -1;
        while (!q.empty()) {
            auto [r, c, m] = q.front();
            q.pop();
            int t = D[(m * h + r) * w + c];
            if (m == (1 << k) - 1) {
                ans = t;
                break;
            }
            for (int d = 0; d < 4; d++) {
                int y = r + dr[d], x = c + dc[d];
                if (y < 0 || x < 0 || y >= h || x >= w || g[y][x] == 'x') continue;
                int n = m | bit[y * w + x], &e = D[(n * h + y) * w + x];
                if (e < 0) e = t + 1, q.push({y, x, n});
            }
        }
        std::printf("%d\n", ans);
    }
}
