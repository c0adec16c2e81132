// Dijkstra's algorithm over (cell, steps modulo 3).
#include <climits>
#include <cstdio>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

int main() {
    int n, T, dr[] = {-1, 1, 0, 0}, dc[] = {0, 0, 1, -1};
    std::scanf("%d %d", &n, &T);
    std::vector<int> a(n * n);
    for (int& x : a) std::scanf("%d", &x);
    std::vector<long long> dist(n * n * 3, LLONG_MAX);
    std::priority_queue<std::pair<long long, int>, std::vector<std::pair<long long, int>>, std::greater<>> q;
    q.push({dist[0] = 0, 0});
    while (true) {
        auto [t, s] = q.top();
        q.pop();
        if (t > dist[s]) continue;
        if (s / 3 == n * n - 1) {
            std::printf("%lld\n", t);
            return 0;
        }
        int r = s / 3 / n, c = s / 3 % n, k = (s + 1) % 3;
        for (int d = 0; d < 4; d++) {
            int y = r + dr[d], x = c + dc[d];
            if (y < 0 || y >= n || x < 0 || x >= n) continue;
            long long u = t + T + (k ? 0 : a[y * n + x]);
            int z = (y * n + x) * 3 + k;
            if (u < dist[z]) q.push({dist[z] = u, z});
        }
    }
}
