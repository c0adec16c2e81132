// Rolls each ball step by step over a table of obstacles.
#include <cstdio>
#include <vector>
using namespace std;

struct Cell {
    bool solid = false;
    int value = 0, cost = 0;
};

int main() {
    int w, h, wallCost, p;
    if (scanf("%d %d %d %d", &w, &h, &wallCost, &p) != 4) return 1;
    vector<vector<Cell>> table(w + 1, vector<Cell>(h + 1));
    for (int x = 1; x <= w; x++)
        for (int y = 1; y <= h; y++)
            if (x == 1 || x == w || y == 1 || y == h) table[x][y] = {true, 0, wallCost};
    int x, y, value, cost, d, life;
    while (p-- && scanf("%d %d %d %d", &x, &y, &value, &cost) == 4)
        table[x][y] = {true, value, cost};
    const int dx[4] = {1, 0, -1, 0}, dy[4] = {0, 1, 0, -1};
    long long total = 0;
    while (scanf("%d %d %d %d", &x, &y, &d, &life) == 4) {
        long long points = 0;
        while (--life > 0) {
            const Cell& next = table[x + dx[d]][y + dy[d]];
            if (next.solid) {
                points += next.value;
                life -= next.cost;
                d = (d + 3) % 4;
            } else {
                x += dx[d];
                y += dy[d];
            }
        }
        printf("%lld\n", points);
        total += points;
    }
    printf("%lld\n", total);
}
