// Each round scans the whole grid, then removes the rolls that it found.
#include <cstdio>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

int main() {
    std::vector<std::string> g;
    for (std::string s; std::cin >> s;) g.push_back(s);
    int R = g.size(), C = g[0].size(), total = 0;
    for (int round = 0;; round++) {
        std::vector<std::pair<int, int>> taken;
        for (int r = 0; r < R; r++)
            for (int c = 0; c < C; c++)
                if (g[r][c] == '@') {
                    int near = -1;
                    for (int y = r - 1; y <= r + 1; y++)
                        for (int x = c - 1; x <= c + 1; x++)
                            near += y >= 0 && y < R && x >= 0 && x < C && g[y][x] == '@';
                    if (near < 4) taken.push_back({r, c});
                }
        if (!round) std::printf("%zu\n", taken.size());
        if (taken.empty()) break;
        total += taken.size();
        for (auto [r, c] : taken) g[r][c] = '.';
    }
    std::printf("%d\n", total);
}
