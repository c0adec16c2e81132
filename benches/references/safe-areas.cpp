// Flood-fills the dry cells anew for each height of rain.
#include <algorithm>
#include <cstdio>
#include <queue>
#include <utility>
#include <vector>

const int dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};

int main() {
    int n, top = 0, best = 0;
    std::scanf("%d", &n);
    std::vector<std::vector<int>> a(n, std::vector<int>(n));
    for (auto& row : a)
        for (int& x : row) {
            std::scanf("%d", &x);
            top = std::max(top, x);
        }
    for (int rain = 0; rain <= top; rain++) {
        std::vector<std::vector<char>> seen(n, std::vector<char>(n));
        std::queue<std::pair<int, int>> q;
        int areas = 0;
        for (int r = 0; r < n; r++)
            for (int c = 0; c < n; c++)
                if (a[r][c] > rain && !seen[r][c]) {
                    areas++;
                    seen[r][c] = 1;
                    q.push({r, c});
                    while (!q.empty()) {
                        auto [i, j] = q.front();
                        q.pop();
                        for (int d = 0; d < 4; d++) {
                            int y = i + dr[d], x = j + dc[d];
                            if (y >= 0 && y < n && x >= 0 && x < n && a[y][x] > rain && !seen[y][x]) {
                                seen[y][x] = 1;
                                q.push({y, x});
                            }
                        }
                    }
                }
        best = std::max(best, areas);
    }
    std::printf("%d\n", best);
}
