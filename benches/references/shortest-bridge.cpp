// Floods the first island, then searches breadth-first from all of it until the second is met.
#include <cstdio>
#include <utility>
#include <vector>

int main() {
    int n, dr[] = {-1, 1, 0, 0}, dc[] = {0, 0, 1, -1};
    std::scanf("%d", &n);
    std::vector<std::vector<int>> a(n, std::vector<int>(n)), dist(n, std::vector<int>(n, -1));
    std::vector<std::pair<int, int>> q;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++) {
            std::scanf("%d", &a[r][c]);
            if (a[r][c] && q.empty()) {
                q.push_back({r, c});
                dist[r][c] = 0;
            }
        }
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < q.size(); i++) {
            auto [r, c] = q[i];
            for (int d = 0; d < 4; d++) {
                int y = r + dr[d], x = c + dc[d];
                if (y < 0 || y >= n || x < 0 || x >= n || dist[y][x] >= 0) continue;
                if (pass == 0 && !a[y][x]) continue;
                if (pass == 1 && a[y][x]) {
                    std::printf("%d\n", dist[r][c]);
                    return 0;
                }
                dist[y][x] = dist[r][c] + pass;
                q.push_back({y, x});
            }
        }
}
