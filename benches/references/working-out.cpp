// Four tables of best paths, one from each corner, joined at every inner cell.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    int n, m;
    std::scanf("%d %d", &n, &m);
    std::vector<std::vector<int>> a(n + 2, std::vector<int>(m + 2));
    auto A = a, B = a, C = a, D = a;
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= m; j++) std::scanf("%d", &a[i][j]);
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= m; j++) A[i][j] = a[i][j] + std::max(A[i - 1][j], A[i][j - 1]);
    for (int i = 1; i <= n; i++)
        for (int j = m; j >= 1; j--) B[i][j] = a[i][j] + std::max(B[i - 1][j], B[i][j + 1]);
    for (int i = n; i >= 1; i--)
        for (int j = 1; j <= m; j++) C[i][j] = a[i][j] + std::max(C[i + 1][j], C[i][j - 1]);
    for (int i = n; i >= 1; i--)
        for (int j = m; j >= 1; j--) D[i][j] = a[i][j] + std::max(D[i + 1][j], D[i][j + 1]);
    int best = 0;
    for (int i = 2; i < n; i++)
        for (int j = 2; j < m; j++)
            best = std::max({best, A[i - 1][j] + D[i + 1][j] + C[i][j - 1] + B[i][j + 1],
                             A[i][j - 1] + D[i][j + 1] + C[i + 1][j] + B[i - 1][j]});
    std::printf("%d\n", best);
}
