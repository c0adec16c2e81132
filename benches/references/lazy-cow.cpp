// Sums the diamond around each cell row by row, from prefix sums.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main() {
    int n, k;
    std::scanf("%d %d", &n, &k);
    std::vector<std::vector<int>> pre(n, std::vector<int>(n + 1));
    for (auto& row : pre)
        for (int c = 0; c < n; c++) {
            int x;
            std::scanf("%d", &x);
            row[c + 1] = row[c] + x;
        }
    long best = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            long sum = 0;
            for (int r = std::max(0, i - k); r <= std::min(n - 1, i + k); r++) {
                int s = k - std::abs(r - i);
                sum += pre[r][std::min(n, j + s + 1)] - pre[r][std::max(0, j - s)];
            }
            best = std::max(best, sum);
        }
    std::printf("%ld\n", best);
}
