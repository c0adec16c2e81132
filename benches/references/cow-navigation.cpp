// Breadth-first search over the cell and heading of both possible cows.
#include <iostream>
#include <queue>
#include <string>
#include <vector>
using namespace std;

int main() {
    int n;
    cin >> n;
    vector<string> g(n);
    for (auto& row : g) cin >> row;
    const int dr[4] = {-1, 0, 1, 0}, dc[4] = {0, 1, 0, -1};
    int poses = n * n * 4, goal = n - 1;
    vector<int> after(poses * 3);
    for (int p = 0; p < poses; p++) {
        int cell = p / 4, d = p % 4, r = cell / n + dr[d], c = cell % n + dc[d];
        bool open = r >= 0 && r < n && c >= 0 && c < n && g[r][c] == 'E';
        after[p * 3] = cell != goal && open ? (r * n + c) * 4 + d : p;
        after[p * 3 + 1] = cell != goal ? cell * 4 + (d + 3) % 4 : p;
        after[p * 3 + 2] = cell != goal ? cell * 4 + (d + 1) % 4 : p;
    }
    vector<int> dist((size_t)poses * poses, -1);
    queue<pair<int, int>> q;
    int start = (n - 1) * n * 4;
    dist[start * poses + start + 1] = 0;
    q.push({start, start + 1});
    while (!q.empty()) {
        auto [a, b] = q.front();
        q.pop();
        int t = dist[a * poses + b];
        if (a / 4 == goal && b / 4 == goal) {
            cout << t << '\n';
            return 0;
        }
        for (int order = 0; order < 3; order++) {
            int x = after[a * 3 + order], y = after[b * 3 + order];
            if (dist[x * poses + y] >= 0) continue;
            dist[x * poses + y] = t + 1;
            q.push({x, y});
        }
    }
    cout << "-1\n";
}
