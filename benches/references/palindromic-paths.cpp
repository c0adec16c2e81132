// Dynamic programming over the rows of two walkers that start in opposite corners.
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    const long long MOD = 1000000007;
    int n;
    cin >> n;
    vector<string> g(n);
    for (auto& row : g) cin >> row;
    // ways[a + 1][b] is for rows a and b, so that the rows just outside the grid hold zero.
    vector<vector<long long>> ways(n + 1, vector<long long>(n + 1)), next = ways;
    ways[1][n - 1] = g[0][0] == g[n - 1][n - 1];
    for (int steps = 1; steps < n; steps++) {
        for (int a = 0; a <= steps; a++)
            for (int b = n - 1 - steps; b < n; b++)
                next[a + 1][b] =
                    g[a][steps - a] == g[b][2 * (n - 1) - steps - b]
                        ? (ways[a + 1][b] + ways[a + 1][b + 1] + ways[a][b] + ways[a][b + 1]) % MOD
                        : 0;
        swap(ways, next);
    }
    long long total = 0;
    for (int r = 0; r < n; r++) total += ways[r + 1][r];
    cout << total % MOD << '\n';
}
