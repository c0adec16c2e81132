// Breadth-first search; a slide ends at a pawn or at a cell that was reached in fewer moves.
#include <iostream>
#include <queue>
#include <string>
#include <utility>
#include <vector>

int main() {
    int n, sr, sc, tr, tc;
    std::cin >> n >> sr >> sc >> tr >> tc;
    std::vector<std::string> g(n);
    for (auto& row : g) std::cin >> row;
    const int inf = 1e9;
    std::vector<std::vector<int>> dist(n, std::vector<int>(n, inf));
    std::queue<std::pair<int, int>> q;
    dist[sr - 1][sc - 1] = 0;
    q.push({sr - 1, sc - 1});
    while (!q.empty()) {
        auto [r, c] = q.front();
        q.pop();
        int t = dist[r][c];
        if (r == tr - 1 && c == tc - 1) {
            std::cout << t << "\n";
            return 0;
        }
        for (int dr : {-1, 1})
            for (int dc : {-1, 1})
                for (int a = r + dr, b = c + dc; a >= 0 && b >= 0 && a < n && b < n; a += dr, b += dc) {
                    if (g[a][b] == '#' || dist[a][b] <= t) break;
                    if (dist[a][b] == inf) {
                        dist[a][b] = t + 1;
                        q.push({a, b});
                    }
                }
    }
    std::cout << "-1\n";
}
