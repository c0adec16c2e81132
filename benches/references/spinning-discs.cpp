// Rotates the rows in place, and erases equal neighbours in a copy.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    int T;
    std::scanf("%d", &T);
    while (T--) {
        int n, m, t;
        std::scanf("%d %d %d", &n, &m, &t);
        std::vector<std::vector<int>> a(n, std::vector<int>(m));
        for (auto& r : a)
            for (int& x : r) std::scanf("%d", &x);
        while (t--) {
            int x, d, k;
            std::scanf("%d %d %d", &x, &d, &k);
            for (int i = x - 1; i < n; i += x) std::rotate(a[i].begin(), a[i].begin() + (d ? k : m - k), a[i].end());
            auto b = a;
            bool any = false;
            long s = 0, c = 0;
            for (int i = 0; i < n; i++)
                for (int j = 0; j < m; j++)
                    if (int v = a[i][j]) {
                        s += v;
                        c++;
                        if (a[i][(j + 1) % m] == v || a[i][(j + m - 1) % m] == v || (i && a[i - 1][j] == v) ||
                            (i + 1 < n && a[i + 1][j] == v))
                            b[i][j] = 0, any = true;
                    }
            if (!any)
                for (auto& r : b)
                    for (int& v : r)
                        if (v) v += (v * c < s) - (v * c > s);
            a = b;
        }
        long s = 0;
        for (auto& r : a)
            for (int x : r) s += x;
        std::printf("%ld\n", s);
    }
}
