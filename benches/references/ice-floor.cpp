// Breadth-first search over the resting places, marking each square that a slide passes.
#include <cstdio>
#include <iostream>
#include <queue>
#include <string>
#include <utility>
#include <vector>

const int dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};

int main() {
    int n, m, total = 1;
    std::cin >> n >> m;
    std::vector<std::string> g(n);
    for (auto& s : g) std::cin >> s;
    std::vector<std::vector<char>> rest(n, std::vector<char>(m)), touched = rest;
    std::queue<std::pair<int, int>> q;
    q.push({1, 1});
    rest[1][1] = touched[1][1] = 1;
    while (!q.empty()) {
        auto [r, c] = q.front();
        q.pop();
        for (int d = 0; d < 4; d++) {
            int y = r, x = c;
            while (g[y + dr[d]][x + dc[d]] == '.') {
                y += dr[d];
                x += dc[d];
                if (!touched[y][x]) {
                    touched[y][x] = 1;
                    total++;
                }
            }
            if (!rest[y][x]) {
                rest[y][x] = 1;
                q.push({y, x});
            }
        }
    }
    std::printf("%d\n", total);
}
