// Two whole breadth-first searches for each ride: one from the taxi and one from the passenger.
#include <algorithm>
#include <array>
#include <cstdio>
#include <queue>
#include <utility>
#include <vector>

int n, a[200][200], D[200][200], dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};
const int INF = 1e9;

void bfs(int r, int c) {
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= n; j++) D[i][j] = INF;
    std::queue<std::pair<int, int>> q;
    q.push({r, c});
    D[r][c] = 0;
    while (!q.empty()) {
        auto [y, x] = q.front();
        q.pop();
        for (int d = 0; d < 4; d++) {
            int v = y + dr[d], u = x + dc[d];
            if (v < 1 || u < 1 || v > n || u > n || a[v][u] || D[v][u] != INF) continue;
            D[v][u] = D[y][x] + 1;
            q.push({v, u});
        }
    }
}

int main() {
    int m, r, c;
    long f;
    std::scanf("%d %d %ld", &n, &m, &f);
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= n; j++) std::scanf("%d", &a[i][j]);
    std::scanf("%d %d", &r, &c);
    std::vector<std::array<int, 4>> w(m);
    for (auto& p : w)
        for (int& x : p) std::scanf("%d", &x);
    std::sort(w.begin(), w.end());
    while (!w.empty()) {
        bfs(r, c);
        int b = 0;
        for (int i = 0; i < (int)w.size(); i++)
            if (D[w[i][0]][w[i][1]] < D[w[b][0]][w[b][1]]) b = i;
        auto p = w[b];
        w.erase(w.begin() + b);
        long go = D[p[0]][p[1]];
        bfs(p[0], p[1]);
        long ride = D[r = p[2]][c = p[3]];
        if (go + ride > f) return std::puts("-1"), 0;
        f += ride - go;
    }
    std::printf("%ld\n", f);
}
