// Breadth-first search over (row, column, jumps used).
#include <array>
#include <cstdio>
#include <queue>
#include <vector>

int main() {
    int K, W, H, dr[] = {-1, 1, 0, 0, -2, -2, -1, -1, 1, 1, 2, 2}, dc[] = {0, 0, 1, -1, -1, 1, -2, 2, -2, 2, -1, 1};
    std::scanf("%d %d %d", &K, &W, &H);
    std::vector<std::vector<int>> a(H, std::vector<int>(W));
    for (auto& row : a)
        for (int& x : row) std::scanf("%d", &x);
    std::vector<char> seen(H * W * (K + 1));
    std::queue<std::array<int, 4>> q;
    q.push({0, 0, 0, 0});
    seen[0] = 1;
    while (!q.empty()) {
        auto [r, c, k, t] = q.front();
        q.pop();
        if (r == H - 1 && c == W - 1) {
            std::printf("%d\n", t);
            return 0;
        }
        for (int d = 0; d < (k < K ? 12 : 4); d++) {
            int y = r + dr[d], x = c + dc[d], j = k + (d >= 4);
            if (y < 0 || y >= H || x < 0 || x >= W || a[y][x] || seen[(y * W + x) * (K + 1) + j]) continue;
            seen[(y * W + x) * (K + 1) + j] = 1;
            q.push({y, x, j, t + 1});
        }
    }
    std::puts("-1");
}
