// Dijkstra over (region, tool), in tables that grow as the search goes further.
#include <array>
#include <climits>
#include <cstdio>
#include <functional>
#include <queue>
#include <vector>
using namespace std;

int depth, tx, ty;
vector<vector<int>> level;
vector<vector<array<int, 3>>> dist;

int erosion(int y, int x) {
    if (y >= (int)level.size()) level.resize(y + 1), dist.resize(y + 1);
    while (x >= (int)level[y].size()) {
        int c = level[y].size();
        long long index;
        if (y == ty && c == tx) index = 0;
        else if (y == 0) index = c * 16807LL;
        else if (c == 0) index = y * 48271LL;
        else index = erosion(y - 1, c), index *= level[y][c - 1];
        level[y].push_back((index + depth) % 20183);
        dist[y].push_back({INT_MAX, INT_MAX, INT_MAX});
    }
    return level[y][x];
}

int main() {
    if (scanf("depth: %d target: %d,%d", &depth, &tx, &ty) != 3) return 1;
    int risk = 0;
    for (int y = 0; y <= ty; y++)
        for (int x = 0; x <= tx; x++) risk += erosion(y, x) % 3;
    printf("%d\n", risk);
    // Tools are numbered so that a region of type t forbids tool t. The torch is 1.
    using State = array<int, 4>;
    priority_queue<State, vector<State>, greater<>> q;
    auto relax = [&](int d, int y, int x, int tool) {
        if (y < 0 || x < 0 || erosion(y, x) % 3 == tool || d >= dist[y][x][tool]) return;
        dist[y][x][tool] = d;
        q.push({d, y, x, tool});
    };
    relax(0, 0, 0, 1);
    while (!q.empty()) {
        auto [d, y, x, tool] = q.top();
        q.pop();
        if (d > dist[y][x][tool]) continue;
        if (y == ty && x == tx && tool == 1) {
            printf("%d\n", d);
            break;
        }
        relax(d + 1, y - 1, x, tool);
        relax(d + 1, y + 1, x, tool);
        relax(d + 1, y, x - 1, tool);
        relax(d + 1, y, x + 1, tool);
        for (int other = 0; other < 3; other++) relax(d + 7, y, x, other);
    }
}
