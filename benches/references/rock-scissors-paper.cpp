// Computes each day's grid from a copy of the day before, inside a border of dots.
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    int cases;
    cin >> cases;
    for (int t = 0; t < cases; t++) {
        int rows, cols, days;
        cin >> rows >> cols >> days;
        vector<string> g(rows + 2, string(cols + 2, '.'));
        for (int r = 1; r <= rows; r++) {
            cin >> g[r];
            g[r] = "." + g[r] + ".";
        }
        vector<string> next = g;
        while (days--) {
            for (int r = 1; r <= rows; r++)
                for (int c = 1; c <= cols; c++) {
                    char foe = g[r][c] == 'R' ? 'P' : g[r][c] == 'S' ? 'R' : 'S';
                    bool lost = g[r - 1][c] == foe || g[r + 1][c] == foe || g[r][c - 1] == foe ||
                                g[r][c + 1] == foe;
                    next[r][c] = lost ? foe : g[r][c];
                }
            swap(g, next);
        }
        if (t) cout << '\n';
        for (int r = 1; r <= rows; r++) cout << g[r].substr(1, cols) << '\n';
    }
}
