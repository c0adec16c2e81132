// Searches the lit rooms and throws the switches reached, until no new room is lit.
#include <array>
#include <cstdio>
#include <queue>
#include <utility>
#include <vector>

const int dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};

int main() {
    int n, m, total = 1;
    std::scanf("%d %d", &n, &m);
    std::vector<std::array<int, 4>> sw(m);
    for (auto& s : sw)
        for (int& x : s) std::scanf("%d", &x);
    std::vector<std::vector<char>> lit(n + 2, std::vector<char>(n + 2));
    lit[1][1] = 1;
    for (int before = 0; before != total;) {
        before = total;
        std::vector<std::vector<char>> seen(n + 2, std::vector<char>(n + 2));
        std::queue<std::pair<int, int>> q;
        q.push({1, 1});
        seen[1][1] = 1;
        while (!q.empty()) {
            auto [r, c] = q.front();
            q.pop();
            for (int d = 0; d < 4; d++) {
                int y = r + dr[d], x = c + dc[d];
                if (lit[y][x] && !seen[y][x]) {
                    seen[y][x] = 1;
                    q.push({y, x});
                }
            }
        }
        for (auto [r, c, y, x] : sw)
            if (seen[r][c] && !lit[y][x]) {
                lit[y][x] = 1;
                total++;
            }
    }
    std::printf("%d\n", total);
}
