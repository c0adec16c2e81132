// Turn-by-turn simulation, with a vector of pieces for each cell.
#include <algorithm>
#include <cstdio>
#include <vector>

int dr[] = {0, 0, -1, 1}, dc[] = {1, -1, 0, 0};

int solve() {
    int n, k;
    std::scanf("%d %d", &n, &k);
    std::vector<std::vector<int>> a(n + 2, std::vector<int>(n + 2, 2));
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= n; j++) std::scanf("%d", &a[i][j]);
    std::vector<int> r(k), c(k), d(k), pile[14][14];
    for (int i = 0; i < k; i++) {
        std::scanf("%d %d %d", &r[i], &c[i], &d[i]);
        d[i]--;
        pile[r[i]][c[i]].push_back(i);
    }
    for (int t = 1; t <= 1000; t++)
        for (int i = 0; i < k; i++) {
            if (a[r[i] + dr[d[i]]][c[i] + dc[d[i]]] == 2) d[i] ^= 1;
            int y = r[i] + dr[d[i]], x = c[i] + dc[d[i]];
            if (a[y][x] == 2) continue;
            auto& from = pile[r[i]][c[i]];
            auto it = std::find(from.begin(), from.end(), i);
            std::vector<int> m(it, from.end());
            from.erase(it, from.end());
            if (a[y][x] == 1) std::reverse(m.begin(), m.end());
            for (int j : m) r[j] = y, c[j] = x, pile[y][x].push_back(j);
            if (pile[y][x].size() >= 4) return t;
        }
    return -1;
}

int main() {
    int T;
    std::scanf("%d", &T);
    while (T--) std::printf("%d\n", solve());
}
