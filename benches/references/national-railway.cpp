// A table of the cheapest station plus track to each cell, on the grid and on its mirror.
#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, m;
    long long price;
    cin >> n >> m >> price;
    vector<vector<long long>> a(n, vector<long long>(m)), built = a;
    for (auto& row : a)
        for (auto& x : row) cin >> x;
    const long long INF = 1e18;
    long long best = INF;
    for (int pass = 0; pass < 2; pass++) {
        for (int r = 0; r < n; r++)
            for (int c = 0; c < m; c++) {
                long long track = min(r ? built[r - 1][c] : INF, c ? built[r][c - 1] : INF) + price;
                best = min(best, track + a[r][c]);
                built[r][c] = min(a[r][c], track);
            }
        for (auto& row : a) reverse(row.begin(), row.end());
    }
    cout << best << '\n';
}
