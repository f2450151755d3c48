"""Defaults of type parameters, and what the compiler adds to a class."""

type Alias[T = int, *Ts = *tuple[str, ...], **P = [int]] = T
print([parameter.__default__ for parameter in Alias.__type_params__])


@lambda decorated: decorated
class Point:
    """  First line.

        Indented further.
      The margin.
	After a tab.
    """

    def move(self):
        """One line.
        """
        self.y = self.x = self.__z = 0


print(list(vars(Point)), Point.__firstlineno__, Point.__static_attributes__)
print(repr(Point.__doc__), repr(Point.move.__doc__))
