// Each second spreads the dust into a copy of the grid, then shifts the two loops in place.
#include <cstdio>
#include <vector>

int main() {
    int R, C, T, top = -1, dr[] = {-1, 1, 0, 0}, dc[] = {0, 0, 1, -1};
    std::scanf("%d %d %d", &R, &C, &T);
    std::vector<std::vector<int>> a(R, std::vector<int>(C));
    for (int r = 0; r < R; r++)
        for (int c = 0; c < C; c++) {
            std::scanf("%d", &a[r][c]);
            if (a[r][c] < 0 && top < 0) top = r;
        }
    while (T--) {
        auto b = a;
        for (int r = 0; r < R; r++)
            for (int c = 0; c < C; c++)
                if (a[r][c] > 0)
                    for (int d = 0; d < 4; d++) {
                        int y = r + dr[d], x = c + dc[d];
                        if (y < 0 || y >= R || x < 0 || x >= C || a[y][x] < 0) continue;
                        b[y][x] += a[r][c] / 5;
                        b[r][c] -= a[r][c] / 5;
                    }
        a = b;
        for (int r = top - 1; r > 0; r--) a[r][0] = a[r - 1][0];
        for (int r = top + 2; r < R - 1; r++) a[r][0] = a[r + 1][0];
        for (int c = 0; c < C - 1; c++) {
            a[0][c] = a[0][c + 1];
            a[R - 1][c] = a[R - 1][c + 1];
        }
        for (int r = 0; r < top; r++) a[r][C - 1] = a[r + 1][C - 1];
        for (int r = R - 1; r > top + 1; r--) a[r][C - 1] = a[r - 1][C - 1];
        for (int r : {top, top + 1}) {
            for (int c = C - 1; c > 1; c--) a[r][c] = a[r][c - 1];
            a[r][1] = 0;
        }
    }
    long long s = 2;
    for (auto& row : a)
        for (int x : row) s += x;
    std::printf("%lld\n", s);
}
