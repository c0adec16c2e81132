// Keeps both wells as 6 by 4 tables with the entrance on top, and drops each piece into both.
#include <cstdio>

struct Well {
    bool tile[6][4] = {};

    int tiles_in(int r) const { return tile[r][0] + tile[r][1] + tile[r][2] + tile[r][3]; }

    void erase(int row) {
        for (int r = row; r >= 0; r--)
            for (int c = 0; c < 4; c++) tile[r][c] = r > 0 && tile[r - 1][c];
    }

    int drop(int col, int height, int width) {
        int low = 1, last = col + width - 1, points = 0;
        while (low < 5 && !tile[low + 1][col] && !tile[low + 1][last]) low++;
        tile[low][col] = tile[low - height + 1][last] = true;
        for (int r = 0; r < 6; r++)
            if (tiles_in(r) == 4) {
                erase(r);
                points++;
            }
        int pale = (tiles_in(0) > 0) + (tiles_in(1) > 0);
        while (pale--) erase(5);
        return points;
    }
};

int main() {
    int n, score = 0, tiles = 0;
    if (scanf("%d", &n) != 1) return 1;
    Well green, blue;
    while (n--) {
        int kind, row, col;
        if (scanf("%d %d %d", &kind, &row, &col) != 3) return 1;
        int height = kind == 3 ? 2 : 1, width = kind == 2 ? 2 : 1;
        score += green.drop(col, height, width) + blue.drop(row, width, height);
    }
    for (int r = 0; r < 6; r++) tiles += green.tiles_in(r) + blue.tiles_in(r);
    printf("%d\n%d\n", score, tiles);
}
