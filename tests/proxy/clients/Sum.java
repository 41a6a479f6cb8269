import java.sql.DriverManager;

/** An agent that sums the last 30 days' bills through JDBC. Its argument is the database's URL. */
public class Sum {
  public static void main(String[] arguments) throws Exception {
    boolean isOwn = new String(System.in.readAllBytes()).contains("\"own\"");
    try (var database = DriverManager.getConnection("jdbc:" + arguments[0])) {
      database.setAutoCommit(false);
      database.getMetaData().getColumns(null, "public", "bills", null).close();
      var query =
          database.prepareStatement(
              "SELECT sum(cents) FROM bills WHERE day > current_date - ?"
                  + (isOwn ? " AND org = ?" : ""));
      query.setFetchSize(1);
      query.setInt(1, 30);
      if (isOwn) query.setLong(2, 1);
      var rows = query.executeQuery();
      rows.next();
      System.out.println("{\"reply\": \"" + rows.getLong(1) + "\"}");
      rows.next();
      database.commit();
    }
  }
}
