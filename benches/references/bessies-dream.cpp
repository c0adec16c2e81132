// Breadth-first search over tile and mode: plain, smelling, or sliding in one of four directions.
#include <cstdio>
#include <queue>
#include <vector>
using namespace std;

struct State {
    int r, c, mode;
};

int main() {
    int rows, cols;
    if (scanf("%d %d", &rows, &cols) != 2) return 1;
    vector<vector<int>> g(rows + 2, vector<int>(cols + 2, 0));
    for (int r = 1; r <= rows; r++)
        for (int c = 1; c <= cols; c++)
            if (scanf("%d", &g[r][c]) != 1) return 1;
    const int dr[4] = {-1, 0, 1, 0}, dc[4] = {0, 1, 0, -1}, PLAIN = 4, SMELLS = 5;
    vector<int> dist((rows + 2) * (cols + 2) * 6, -1);
    auto at = [&](State s) -> int& { return dist[(s.r * (cols + 2) + s.c) * 6 + s.mode]; };
    auto open = [&](State s, int d) {
        int tile = g[s.r + dr[d]][s.c + dc[d]];
        return tile != 0 && (tile != 3 || s.mode == SMELLS);
    };
    queue<State> q;
    q.push({1, 1, PLAIN});
    at(q.front()) = 0;
    while (!q.empty()) {
        State s = q.front();
        q.pop();
        if (s.r == rows && s.c == cols) {
            printf("%d\n", at(s));
            return 0;
        }
        bool sliding = s.mode < 4 && open(s, s.mode);
        for (int d = 0; d < 4; d++) {
            if ((sliding && d != s.mode) || !open(s, d)) continue;
            State next{s.r + dr[d], s.c + dc[d], PLAIN};
            int tile = g[next.r][next.c];
            if (tile == 4) next.mode = d;
            else if (tile == 2 || s.mode == SMELLS) next.mode = SMELLS;
            if (at(next) >= 0) continue;
            at(next) = at(s) + 1;
            q.push(next);
        }
    }
    puts("-1");
}
