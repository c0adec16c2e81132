// A unit that moves makes two breadth-first searches: one for its target and one back for its step.
#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <queue>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

std::string g;
int W;

struct Unit {
    int p, hp;
    char side;
};

std::vector<int> bfs(int from) {
    std::vector<int> d(g.size(), -1);
    std::queue<int> q;
    q.push(from);
    d[from] = 0;
    while (!q.empty()) {
        int p = q.front();
        q.pop();
        for (int s : {-W, -1, 1, W})
            if (g[p + s] == '.' && d[p + s] < 0) {
                d[p + s] = d[p] + 1;
                q.push(p + s);
            }
    }
    return d;
}

int main() {
    for (std::string s; std::cin >> s;) {
        g += s;
        W = s.size();
    }
    std::vector<Unit> us;
    for (int p = 0; p < (int)g.size(); p++)
        if (g[p] == 'E' || g[p] == 'G') us.push_back({p, 200, g[p]});
    for (long round = 0;; round++) {
        std::sort(us.begin(), us.end(), [](auto& a, auto& b) { return a.p < b.p; });
        for (auto& u : us)
            if (u.hp > 0) {
                std::vector<Unit*> es;
                for (auto& e : us)
                    if (e.hp > 0 && e.side != u.side) es.push_back(&e);
                if (es.empty()) {
                    long sum = 0;
                    for (auto& e : us) sum += std::max(e.hp, 0);
                    std::printf("%ld\n", round * sum);
                    return 0;
                }
                auto victim = [&] {
                    Unit* v = nullptr;
                    for (auto e : es)
                        if ((std::abs(e->p - u.p) == 1 || std::abs(e->p - u.p) == W) &&
                            (!v || std::tie(e->hp, e->p) < std::tie(v->hp, v->p)))
                            v = e;
                    return v;
                };
                if (!victim()) {
                    auto d = bfs(u.p);
                    std::pair<int, int> best = {INT_MAX, -1};
                    for (auto e : es)
                        for (int s : {-W, -1, 1, W})
                            if (d[e->p + s] >= 0) best = std::min(best, {d[e->p + s], e->p + s});
                    if (best.second >= 0) {
                        auto back = bfs(best.second);
                        for (int s : {-W, -1, 1, W})
                            if (back[u.p + s] == best.first - 1) {
                                std::swap(g[u.p], g[u.p + s]);
                                u.p += s;
                                break;
                            }
                    }
                }
                if (auto v = victim())
                    if ((v->hp -= 3) <= 0) g[v->p] = '.';
            }
    }
}
