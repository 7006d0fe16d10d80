balance = 20
while (choice := input("1) Put in  2) Take out  3) Balance  4) Quit\nChoice: ")) != "4":
    if choice == "1":
        balance += int(input("How many? "))
    elif choice == "2":
        coins = int(input("How many? "))
        if coins >= balance:
            print("Error: too few coins")
        else:
            balance -= coins
    elif choice == "3":
        print("You have", balance, "coins")
    else:
        print("Error: no such choice")
