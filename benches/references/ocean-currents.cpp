// One 0-1 breadth-first search with a deque for each trip.
#include <climits>
#include <deque>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

int main() {
    int R, C, n, dr[] = {-1, -1, 0, 1, 1, 1, 0, -1}, dc[] = {0, 1, 1, 1, 0, -1, -1, -1};
    std::cin >> R >> C;
    std::vector<std::string> g(R);
    for (auto& s : g) std::cin >> s;
    std::cin >> n;
    while (n--) {
        int a, b, e, f;
        std::cin >> a >> b >> e >> f;
        a--;
        b--;
        e--;
        f--;
        std::vector<std::vector<int>> dist(R, std::vector<int>(C, INT_MAX));
        std::deque<std::pair<int, int>> q{{a, b}};
        dist[a][b] = 0;
        while (true) {
            auto [r, c] = q.front();
            q.pop_front();
            if (r == e && c == f) break;
            for (int d = 0; d < 8; d++) {
                int y = r + dr[d], x = c + dc[d], w = g[r][c] - '0' != d;
                if (y < 0 || y >= R || x < 0 || x >= C || dist[y][x] <= dist[r][c] + w) continue;
                dist[y][x] = dist[r][c] + w;
                if (w) q.push_back({y, x});
                else q.push_front({y, x});
            }
        }
        std::cout << dist[e][f] << "\n";
    }
}
