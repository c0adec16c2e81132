// Scans a square up to its first difference, then recurses into the nine parts.
#include <cstdio>

int a[2187][2187], total[3];

void cut(int r, int c, int s) {
    bool same = true;
    for (int y = r; y < r + s && same; y++)
        for (int x = c; x < c + s && same; x++) same = a[y][x] == a[r][c];
    if (same) {
        total[a[r][c] + 1]++;
        return;
    }
    s /= 3;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) cut(r + i * s, c + j * s, s);
}

int main() {
    int n;
    std::scanf("%d", &n);
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++) std::scanf("%d", &a[r][c]);
    cut(0, 0, n);
    for (int t : total) std::printf("%d\n", t);
}
