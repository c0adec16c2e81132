// Breadth-first search over cell, heading and colour.
#include <iostream>
#include <queue>
#include <string>
#include <vector>
using namespace std;

struct State {
    int r, c, d, colour;
};

int solve(const vector<string>& g, int rows, int cols) {
    const int dr[4] = {-1, 0, 1, 0}, dc[4] = {0, 1, 0, -1};
    vector<int> dist(rows * cols * 20, -1);
    queue<State> q;
    auto at = [&](State s) -> int& { return dist[((s.r * cols + s.c) * 4 + s.d) * 5 + s.colour]; };
    auto visit = [&](State s, int t) {
        if (at(s) >= 0) return;
        at(s) = t;
        q.push(s);
    };
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++)
            if (g[r][c] == 'S') visit({r, c, 0, 0}, 0);
    while (!q.empty()) {
        State s = q.front();
        q.pop();
        int t = at(s);
        if (g[s.r][s.c] == 'T' && s.colour == 0) return t;
        int r = s.r + dr[s.d], c = s.c + dc[s.d];
        if (r >= 0 && r < rows && c >= 0 && c < cols && g[r][c] != '#')
            visit({r, c, s.d, (s.colour + 1) % 5}, t + 1);
        visit({s.r, s.c, (s.d + 1) % 4, s.colour}, t + 1);
        visit({s.r, s.c, (s.d + 3) % 4, s.colour}, t + 1);
    }
    return -1;
}

int main() {
    ios::sync_with_stdio(false);
    int rows, cols;
    for (int k = 1; cin >> rows >> cols && rows; k++) {
        vector<string> g(rows);
        for (auto& row : g) cin >> row;
        if (k > 1) cout << '\n';
        cout << "Case #" << k << '\n';
        int t = solve(g, rows, cols);
        if (t < 0) cout << "destination not reachable\n";
        else cout << "minimum time = " << t << " sec\n";
    }
}
