// Flood-fills every rectangle of two colours, then drops those that lie inside another.
#include <algorithm>
#include <array>
#include <iostream>
#include <string>
#include <vector>

std::string g[100];
bool seen[100][100];
int top, left, bottom, right;

void fill(int r, int c, char colour) {
    if (r < top || r > bottom || c < left || c > right || seen[r][c] || g[r][c] != colour) return;
    seen[r][c] = true;
    fill(r - 1, c, colour);
    fill(r + 1, c, colour);
    fill(r, c - 1, colour);
    fill(r, c + 1, colour);
}

bool cowLike() {
    int colours = 0;
    for (int r = top; r <= bottom; r++)
        for (int c = left; c <= right; c++) {
            seen[r][c] = false;
            colours |= 1 << (g[r][c] - 'A');
        }
    if (__builtin_popcount(colours) != 2) return false;
    int pieces[2] = {};
    for (int r = top; r <= bottom; r++)
        for (int c = left; c <= right; c++)
            if (!seen[r][c]) {
                pieces[g[r][c] == g[top][left]]++;
                fill(r, c, g[r][c]);
            }
    return std::min(pieces[0], pieces[1]) == 1 && std::max(pieces[0], pieces[1]) >= 2;
}

int main() {
    int n;
    std::cin >> n;
    for (int r = 0; r < n; r++) std::cin >> g[r];
    std::vector<std::array<int, 4>> found;
    for (top = 0; top < n; top++)
        for (left = 0; left < n; left++)
            for (bottom = top; bottom < n; bottom++)
                for (right = left; right < n; right++)
                    if (cowLike()) found.push_back({top, left, bottom, right});
    int answer = 0;
    for (auto& x : found)
        answer += std::none_of(found.begin(), found.end(), [&](auto& y) {
            return &x != &y && y[0] <= x[0] && y[1] <= x[1] && x[2] <= y[2] && x[3] <= y[3];
        });
    std::cout << answer << "\n";
}
