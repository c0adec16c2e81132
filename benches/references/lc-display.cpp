// Prints each number row by row, from a table of the segments that each digit lights.
#include <cstdio>
#include <cstring>
#include <iostream>
#include <string>

const char* lit[] = {"abcefg", "cf", "acdeg", "acdfg", "bcdf", "abdfg", "abdefg", "acf", "abcdefg", "abcdfg"};
int s;
std::string n;

void row(char l, char m, char r) {
    std::string o;
    for (char d : n) {
        auto on = [&](char x) { return std::strchr(lit[d - '0'], x); };
        if (!o.empty()) o += ' ';
        o += on(l) ? '|' : ' ';
        o.append(s, on(m) ? '-' : ' ');
        o += on(r) ? '|' : ' ';
    }
    std::puts(o.c_str());
}

int main() {
    while (std::cin >> s >> n && s) {
        row('x', 'a', 'x');
        for (int i = 0; i < s; i++) row('b', 'x', 'c');
        row('x', 'd', 'x');
        for (int i = 0; i < s; i++) row('e', 'x', 'f');
        row('x', 'g', 'x');
        std::puts("");
    }
}
