// Moves the knots one step at a time, and keeps the tail's cells in an ordered set.
#include <cstdio>
#include <cstdlib>
#include <set>
#include <utility>

int sg(int x) { return (x > 0) - (x < 0); }

int main() {
    int r[10] = {}, c[10] = {}, n;
    char w;
    std::set<std::pair<int, int>> seen{{0, 0}};
    while (std::scanf(" %c %d", &w, &n) == 2)
        while (n--) {
            r[0] += (w == 'D') - (w == 'U');
            c[0] += (w == 'R') - (w == 'L');
            for (int i = 1; i < 10; i++)
                if (std::abs(r[i] - r[i - 1]) > 1 || std::abs(c[i] - c[i - 1]) > 1)
                    r[i] += sg(r[i - 1] - r[i]), c[i] += sg(c[i - 1] - c[i]);
            seen.insert({r[9], c[9]});
        }
    std::printf("%zu\n", seen.size());
}
