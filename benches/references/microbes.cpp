// Each hour moves the colonies, then merges them through a sum and a largest colony for each cell.
#include <cstdio>
#include <vector>

struct C {
    int r, c, n, d;
};

int dr[] = {-1, 1, 0, 0}, dc[] = {0, 0, -1, 1};

int main() {
    int T;
    std::scanf("%d", &T);
    for (int t = 1; t <= T; t++) {
        int n, m, k;
        std::scanf("%d %d %d", &n, &m, &k);
        std::vector<C> v(k);
        for (auto& c : v) std::scanf("%d %d %d %d", &c.r, &c.c, &c.n, &c.d), c.d--;
        std::vector<int> best(n * n, -1), sum(n * n);
        while (m--) {
            for (int i = 0; i < (int)v.size(); i++) {
                C& c = v[i];
                c.r += dr[c.d];
                c.c += dc[c.d];
                if (!c.r || !c.c || c.r == n - 1 || c.c == n - 1) c.n /= 2, c.d ^= 1;
                if (!c.n) continue;
                int p = c.r * n + c.c;
                sum[p] += c.n;
                if (best[p] < 0 || v[best[p]].n < c.n) best[p] = i;
            }
            std::vector<C> w;
            for (int i = 0; i < (int)v.size(); i++) {
                C c = v[i];
                int p = c.r * n + c.c;
                if (best[p] == i) c.n = sum[p], w.push_back(c), best[p] = -1, sum[p] = 0;
            }
            v = w;
        }
        long s = 0;
        for (auto& c : v) s += c.n;
        std::printf("#%d %ld\n", t, s);
    }
}
