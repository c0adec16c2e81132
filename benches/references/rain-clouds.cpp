// Simulates each order, with a list of the clouds and a table of where it has just rained.
#include <cstdio>
#include <utility>
#include <vector>
using namespace std;

int main() {
    const int dr[8] = {0, -1, -1, -1, 0, 1, 1, 1}, dc[8] = {-1, -1, 0, 1, 1, 1, 0, -1};
    int n, m;
    if (scanf("%d %d", &n, &m) != 2) return 1;
    vector<vector<int>> water(n, vector<int>(n)), rained(n, vector<int>(n, -1));
    for (auto& row : water)
        for (int& w : row)
            if (scanf("%d", &w) != 1) return 1;
    vector<pair<int, int>> clouds = {{n - 2, 0}, {n - 2, 1}, {n - 1, 0}, {n - 1, 1}};
    for (int t = 0; t < m; t++) {
        int d, s;
        if (scanf("%d %d", &d, &s) != 2) return 1;
        s %= n;
        for (auto& [r, c] : clouds) {
            r = (r + dr[d - 1] * s + n) % n;
            c = (c + dc[d - 1] * s + n) % n;
            water[r][c]++;
            rained[r][c] = t;
        }
        for (auto [r, c] : clouds)
            for (int k = 1; k < 8; k += 2) {
                int a = r + dr[k], b = c + dc[k];
                if (a >= 0 && a < n && b >= 0 && b < n && water[a][b] > 0) water[r][c]++;
            }
        clouds.clear();
        for (int r = 0; r < n; r++)
            for (int c = 0; c < n; c++)
                if (water[r][c] >= 2 && rained[r][c] != t) {
                    water[r][c] -= 2;
                    clouds.push_back({r, c});
                }
    }
    long long total = 0;
    for (auto& row : water)
        for (int w : row) total += w;
    printf("%lld\n", total);
}
