// Flood-fills each die, and inside it flood-fills each dot.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int rows, cols;
vector<string> g;
const int dr[4] = {-1, 0, 1, 0}, dc[4] = {0, 1, 0, -1};

char at(int r, int c) { return r < 0 || r >= rows || c < 0 || c >= cols ? '.' : g[r][c]; }

void eraseDot(int r, int c) {
    g[r][c] = '*';
    for (int d = 0; d < 4; d++)
        if (at(r + dr[d], c + dc[d]) == 'X') eraseDot(r + dr[d], c + dc[d]);
}

int eraseDie(int r, int c) {
    int dots = g[r][c] == 'X';
    if (dots) eraseDot(r, c);
    g[r][c] = '.';
    for (int d = 0; d < 4; d++)
        if (at(r + dr[d], c + dc[d]) != '.') dots += eraseDie(r + dr[d], c + dc[d]);
    return dots;
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    for (int k = 1; cin >> cols >> rows && cols; k++) {
        g.resize(rows);
        for (auto& row : g) cin >> row;
        vector<int> dice;
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < cols; c++)
                if (g[r][c] != '.') dice.push_back(eraseDie(r, c));
        sort(dice.begin(), dice.end());
        cout << "Throw " << k << '\n';
        for (size_t i = 0; i < dice.size(); i++) cout << (i ? " " : "") << dice[i];
        cout << "\n\n";
    }
}
