// Backtracking: covers the first bare cell with each paper that fits, the largest first.
#include <iostream>
using namespace std;

const int NONE = 26;
int board[10][10], stock[6], best;

bool fits(int row, int col, int side) {
    if (row + side > 10 || col + side > 10) return false;
    for (int r = row; r < row + side; r++)
        for (int c = col; c < col + side; c++)
            if (!board[r][c]) return false;
    return true;
}

void paint(int row, int col, int side, int value) {
    for (int r = row; r < row + side; r++)
        for (int c = col; c < col + side; c++) board[r][c] = value;
}

void cover(int at, int used) {
    if (used >= best) return;
    while (at < 100 && !board[at / 10][at % 10]) at++;
    if (at == 100) {
        best = used;
        return;
    }
    int row = at / 10, col = at % 10;
    for (int side = 5; side >= 1; side--) {
        if (stock[side] == 0 || !fits(row, col, side)) continue;
        stock[side]--;
        paint(row, col, side, 0);
        cover(at + 1, used + 1);
        paint(row, col, side, 1);
        stock[side]++;
    }
}

int main() {
    ios::sync_with_stdio(false);
    int cases;
    cin >> cases;
    while (cases--) {
        for (auto& row : board)
            for (int& cell : row) cin >> cell;
        for (int& n : stock) n = 5;
        best = NONE;
        cover(0, 0);
        cout << (best == NONE ? -1 : best) << '\n';
    }
}
