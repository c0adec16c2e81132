// Breadth-first search over cell and the parity of the switches pressed.
#include <array>
#include <iostream>
#include <queue>
#include <string>
#include <vector>

int main() {
    int h, w;
    std::cin >> h >> w;
    std::vector<std::string> g(h);
    for (auto& row : g) std::cin >> row;
    const int dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};
    std::vector<int> dist(h * w * 2, -1);
    std::queue<std::array<int, 3>> q;
    for (int r = 0; r < h; r++)
        for (int c = 0; c < w; c++)
            if (g[r][c] == 'S') {
                dist[(r * w + c) * 2] = 0;
                q.push({r, c, 0});
            }
    while (!q.empty()) {
        auto [r, c, s] = q.front();
        q.pop();
        int t = dist[(r * w + c) * 2 + s];
        if (g[r][c] == 'G') {
            std::cout << t << "\n";
            return 0;
        }
        for (int d = 0; d < 4; d++) {
            int a = r + dr[d], b = c + dc[d];
            if (a < 0 || b < 0 || a >= h || b >= w || g[a][b] == '#' || g[a][b] == (s ? 'o' : 'x')) continue;
            int next = s ^ (g[a][b] == '?'), id = (a * w + b) * 2 + next;
            if (dist[id] >= 0) continue;
            dist[id] = t + 1;
            q.push({a, b, next});
        }
    }
    std::cout << "-1\n";
}
