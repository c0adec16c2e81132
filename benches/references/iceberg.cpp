// Each year floods the ice to count its pieces, then melts it into a copy of the grid.
#include <cstdio>
#include <queue>
#include <utility>
#include <vector>

int main() {
    int R, C, dr[] = {-1, 1, 0, 0}, dc[] = {0, 0, 1, -1};
    std::scanf("%d %d", &R, &C);
    std::vector<std::vector<int>> a(R, std::vector<int>(C));
    for (auto& row : a)
        for (int& x : row) std::scanf("%d", &x);
    for (int year = 0;; year++) {
        std::vector<std::vector<char>> seen(R, std::vector<char>(C));
        int pieces = 0;
        for (int r = 0; r < R; r++)
            for (int c = 0; c < C; c++)
                if (a[r][c] && !seen[r][c]) {
                    pieces++;
                    std::queue<std::pair<int, int>> q;
                    q.push({r, c});
                    seen[r][c] = 1;
                    while (!q.empty()) {
                        auto [i, j] = q.front();
                        q.pop();
                        for (int d = 0; d < 4; d++) {
                            int y = i + dr[d], x = j + dc[d];
                            if (a[y][x] && !seen[y][x]) {
                                seen[y][x] = 1;
                                q.push({y, x});
                            }
                        }
                    }
                }
        if (pieces != 1) {
            std::printf("%d\n", pieces ? year : 0);
            return 0;
        }
        auto b = a;
        for (int r = 0; r < R; r++)
            for (int c = 0; c < C; c++)
                if (a[r][c])
                    for (int d = 0; d < 4; d++)
                        if (!a[r + dr[d]][c + dc[d]] && b[r][c]) b[r][c]--;
        a = b;
    }
}
