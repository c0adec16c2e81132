// Walks each robot through its orders, with a table of scented cells.
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    const string names = "NESW";
    const int dx[4] = {0, 1, 0, -1}, dy[4] = {1, 0, -1, 0};
    int width, height, x, y;
    cin >> width >> height;
    vector<vector<char>> scent(width + 1, vector<char>(height + 1));
    char way;
    string orders;
    while (cin >> x >> y >> way >> orders) {
        int d = names.find(way);
        bool lost = false;
        for (char order : orders) {
            if (order == 'L') {
                d = (d + 3) % 4;
            } else if (order == 'R') {
                d = (d + 1) % 4;
            } else {
                int a = x + dx[d], b = y + dy[d];
                if (a >= 0 && a <= width && b >= 0 && b <= height) {
                    x = a;
                    y = b;
                } else if (!scent[x][y]) {
                    scent[x][y] = lost = true;
                    break;
                }
            }
        }
        cout << x << ' ' << y << ' ' << names[d] << (lost ? " LOST\n" : "\n");
    }
}
