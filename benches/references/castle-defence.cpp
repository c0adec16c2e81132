// Plays out every placement of the archers, each of whom scans a list of the enemies.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <utility>
#include <vector>

int main() {
    int n, m, D, best = 0;
    std::scanf("%d %d %d", &n, &m, &D);
    std::vector<std::pair<int, int>> start;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < m; c++) {
            int x;
            std::scanf("%d", &x);
            if (x) start.push_back({r, c});
        }
    for (int a = 0; a < m; a++)
        for (int b = a + 1; b < m; b++)
            for (int c = b + 1; c < m; c++) {
                auto es = start;
                int kills = 0;
                while (!es.empty()) {
                    std::set<int> hit;
                    for (int col : {a, b, c}) {
                        int who = -1;
                        std::pair<int, int> key = {D + 1, -1};
                        for (int i = 0; i < (int)es.size(); i++) {
                            std::pair<int, int> k = {n - es[i].first + std::abs(es[i].second - col),
                                                     es[i].second};
                            if (k < key) {
                                key = k;
                                who = i;
                            }
                        }
                        if (who >= 0) hit.insert(who);
                    }
                    kills += hit.size();
                    std::vector<std::pair<int, int>> next;
                    for (int i = 0; i < (int)es.size(); i++)
                        if (!hit.count(i) && es[i].first < n - 1)
                            next.push_back({es[i].first + 1, es[i].second});
                    es = next;
                }
                best = std::max(best, kills);
            }
    std::printf("%d\n", best);
}
