// Walks the spiral and scatters each cell's sand by a table of offsets.
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    vector<vector<long long>> a(n, vector<long long>(n));
    for (auto& row : a)
        for (auto& x : row)
            if (scanf("%lld", &x) != 1) return 1;
    const int dr[4] = {0, 1, 0, -1}, dc[4] = {-1, 0, 1, 0};
    const int share[9][3] = {{2, 0, 5}, {1, 1, 10}, {1, -1, 10}, {0, 1, 7},  {0, -1, 7},
                             {0, 2, 2}, {0, -2, 2}, {-1, 1, 1},  {-1, -1, 1}};
    long long lost = 0;
    auto land = [&](int r, int c, long long amount) {
        if (r < 0 || r >= n || c < 0 || c >= n) lost += amount;
        else a[r][c] += amount;
    };
    int r = n / 2, c = n / 2;
    for (int leg = 0; r || c; leg++) {
        int d = leg % 4, s = (d + 1) % 4;
        for (int i = 0; i <= leg / 2 && (r || c); i++) {
            r += dr[d];
            c += dc[d];
            long long sand = a[r][c], rest = sand;
            a[r][c] = 0;
            for (auto& t : share) {
                long long part = sand * t[2] / 100;
                land(r + t[0] * dr[d] + t[1] * dr[s], c + t[0] * dc[d] + t[1] * dc[s], part);
                rest -= part;
            }
            land(r + dr[d], c + dc[d], rest);
        }
    }
    printf("%lld\n", lost);
}
