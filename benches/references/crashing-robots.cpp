// Carries out the orders step by step, with a grid of who stands where.
#include <iostream>
#include <string>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    const int dx[] = {0, 1, 0, -1}, dy[] = {1, 0, -1, 0};
    int cases;
    std::cin >> cases;
    while (cases--) {
        int w, h, n, m;
        std::cin >> w >> h >> n >> m;
        std::vector<std::vector<int>> at(w + 1, std::vector<int>(h + 1));
        std::vector<int> x(n + 1), y(n + 1), d(n + 1);
        for (int i = 1; i <= n; i++) {
            char way;
            std::cin >> x[i] >> y[i] >> way;
            d[i] = std::string("NESW").find(way);
            at[x[i]][y[i]] = i;
        }
        std::string crash;
        while (m--) {
            int i, times;
            char action;
            std::cin >> i >> action >> times;
            while (times-- && crash.empty()) {
                if (action != 'F') {
                    d[i] = (d[i] + (action == 'R' ? 1 : 3)) % 4;
                    continue;
                }
                at[x[i]][y[i]] = 0;
                int a = x[i] += dx[d[i]], b = y[i] += dy[d[i]];
                if (a < 1 || b < 1 || a > w || b > h)
                    crash = "Robot " + std::to_string(i) + " crashes into the wall";
                else if (at[a][b])
                    crash = "Robot " + std::to_string(i) + " crashes into robot " + std::to_string(at[a][b]);
                else
                    at[a][b] = i;
            }
        }
        std::cout << (crash.empty() ? "OK" : crash) << "\n";
    }
}
